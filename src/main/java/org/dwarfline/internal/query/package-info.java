/** Queries by source line, by function name and for variables. */
@NullMarked
package org.dwarfline.internal.query;

import org.jspecify.annotations.NullMarked;
