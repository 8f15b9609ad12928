/** Line programs, with the few unit attributes that they need, in pure Java. Not API. */
@NullMarked
package org.dwarfline.internal.line;

import org.jspecify.annotations.NullMarked;
