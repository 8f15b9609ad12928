/** Reads traces in the Common Trace Format, versions 1.8 and 2, in pure Java. */
@NullMarked
package org.dwarfline.internal.format.ctf;

import org.jspecify.annotations.NullMarked;
