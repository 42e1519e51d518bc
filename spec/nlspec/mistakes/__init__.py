from .mistake import Mistake

MISTAKES: list[Mistake] = []
