/** Walks native stacks: registers and memory in, return addresses out. */
package org.dwarfline.internal.unwind;
