/** What resolves a binary's addresses, and its implementation over DWARF and symbols. */
@NullMarked
package org.dwarfline.internal.resolve;

import org.jspecify.annotations.NullMarked;
