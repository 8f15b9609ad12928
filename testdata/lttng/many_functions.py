"""Writes into DIR a program of 100 units of 100 functions, which calls them all as often as its argument says.

Every other function has no parameters or locals, and so no children in the DWARF.
Usage: many_functions.py DIR
"""
import sys
from pathlib import Path

folder = Path(sys.argv[1])
for unit in range(100):
    text = "#include <stdio.h>\n#include <stdlib.h>\nextern volatile int sink;\n"
    for n in range(100):
        body = f"int v = {n}; sink += v;" if n % 2 else f"sink += {n};"
        text += f"void f{unit}_{n}(void)\n{{\n    {body}\n}}\n"
    calls = "".join(f"    f{unit}_{n}();\n" for n in range(100))
    (folder / f"u{unit}.c").write_text(f"{text}void unit{unit}(void)\n{{\n{calls}}}\n")
declarations = "".join(f"void unit{unit}(void);\n" for unit in range(100))
calls = "".join(f"        unit{unit}();\n" for unit in range(100))
(folder / "main.c").write_text(
    f"#include <stdlib.h>\nvolatile int sink;\n{declarations}int main(int argc, char **argv)\n{{\n"
    f"    for (int round = atoi(argv[1]); round > 0; round--) {{\n{calls}    }}\n}}\n"
)
