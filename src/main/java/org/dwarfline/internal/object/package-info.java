/** Object files: sections, segments and symbols, in pure Java. */
package org.dwarfline.internal.object;
