/** The text for frames that the commands share. */
package org.dwarfline.internal.print;
