/** Finds native frames in any text, and adds their functions and lines. */
@NullMarked
package org.dwarfline.backtrace;

import org.jspecify.annotations.NullMarked;
