/** The front door: {@link org.dwarfline.Symbolizer} opens files, and {@link org.dwarfline.Binary} answers for one. */
@NullMarked
package org.dwarfline;

import org.jspecify.annotations.NullMarked;
