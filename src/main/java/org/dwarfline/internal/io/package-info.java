/** Storage past 2 GiB, inflating, and a bounds-checked reader. */
package org.dwarfline.internal.io;
