package org.dwarfline.model;

/** Which mangled names to read, and how to spell them. All but {@link #LLVM} are the styles of GNU's {@code --demangle}. */
public enum DemanglingStyle {
    /** C++, Rust and D, as GNU's tools spell them. A C++ name that those cannot read is spelled as LLVM's tools do. */
    AUTO,
    /** Only C++. */
    GNU_V3,
    /** The names of GCJ. */
    JAVA,
    /** Ada. Any other name is put in angle brackets. */
    GNAT,
    /** Only D. */
    DLANG,
    /** Only Rust. */
    RUST,
    /** C++, Rust and D, as LLVM's tools spell them. A name that those cannot read is spelled as GNU's tools do. */
    LLVM,
    /** Every name stays as it is. */
    NONE
}
