/** Lines, words and numbers in text. */
@NullMarked
package org.dwarfline.internal.text;

import org.jspecify.annotations.NullMarked;
