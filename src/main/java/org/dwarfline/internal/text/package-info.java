/** Lines, words and numbers in text. */
package org.dwarfline.internal.text;
