"""Spends its time in the interpreter and its C modules. Usage: work.py SECONDS"""
import json
import re
import sys
import time


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


while time.process_time() < float(sys.argv[1]):
    fibonacci(20)
    text = json.dumps([{"number": i, "text": str(i)} for i in range(2000)])
    json.loads(text)
    sorted(re.findall(r"\d+", text))
