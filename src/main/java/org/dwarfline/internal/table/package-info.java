/** The flat look-up tables: building them from a unit, and searching them. Not API. */
@NullMarked
package org.dwarfline.internal.table;

import org.jspecify.annotations.NullMarked;
