/** Line programs, with the few unit attributes that they need, in pure Java. Not API. */
@NullMarked
package org.dwarfline.line;

import org.jspecify.annotations.NullMarked;
