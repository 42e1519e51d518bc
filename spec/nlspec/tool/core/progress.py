"""A progress bar that leaves the caller's process as it was."""

from threading import RLock

from tqdm import tqdm


class Progress(tqdm):  # type: ignore[type-arg]
    """tqdm's bar, less the thread and the process that it would start."""

    monitor_interval = 0  # tqdm would start a thread that never ends


Progress.set_lock(RLock())  # tqdm's own lock would start multiprocessing's resource tracker
