/** Loads the native library and wraps its calls. Not API. */
@NullMarked
package org.dwarfline.internal.shim;

import org.jspecify.annotations.NullMarked;
