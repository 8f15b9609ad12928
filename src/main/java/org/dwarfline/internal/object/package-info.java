/** Object files: sections, segments and symbols, in pure Java. Not API. */
@NullMarked
package org.dwarfline.internal.object;

import org.jspecify.annotations.NullMarked;
