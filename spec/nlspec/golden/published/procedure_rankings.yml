balanced: selector > first > copy > generator
content: first > generator > copy = selector
recall: copy = selector > first > generator
