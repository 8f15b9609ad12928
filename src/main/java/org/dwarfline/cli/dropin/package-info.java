/** The commands that stand in for GNU addr2line and llvm-symbolizer. */
package org.dwarfline.cli.dropin;
