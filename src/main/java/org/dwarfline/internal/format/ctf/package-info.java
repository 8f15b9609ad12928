/** Reads traces in the Common Trace Format, versions 1.8 and 2, in pure Java. */
package org.dwarfline.internal.format.ctf;
