/** Primitive collections, address maps and parallel loops. Not API. */
@NullMarked
package org.dwarfline.support;

import org.jspecify.annotations.NullMarked;
