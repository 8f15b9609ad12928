/** Loads the native library and wraps its calls. */
package org.dwarfline.internal.shim;
