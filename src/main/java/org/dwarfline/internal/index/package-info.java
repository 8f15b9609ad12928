/** Index files: a binary's answers, saved. docs/reference/index-format.md gives the format. Not API. */
@NullMarked
package org.dwarfline.internal.index;

import org.jspecify.annotations.NullMarked;
