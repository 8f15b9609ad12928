/** The command line: arguments in, text out. */
package org.dwarfline.cli;
