/** What resolves a binary's addresses, and its implementation over DWARF and symbols. */
package org.dwarfline.internal.resolve;
