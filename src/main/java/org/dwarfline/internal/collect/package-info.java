/** Primitive collections, and maps of address ranges. */
@NullMarked
package org.dwarfline.internal.collect;

import org.jspecify.annotations.NullMarked;
