/** Which module was mapped where and when, and all arithmetic on run-time addresses. */
@NullMarked
package org.dwarfline.process;

import org.jspecify.annotations.NullMarked;
