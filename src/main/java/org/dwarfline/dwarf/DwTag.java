package org.dwarfline.dwarf;

/** Common {@code DW_TAG_} codes. An entry may have any other. */
public final class DwTag {
    public static final int ARRAY_TYPE = 0x01;
    public static final int CLASS_TYPE = 0x02;
    public static final int ENTRY_POINT = 0x03;
    public static final int ENUMERATION_TYPE = 0x04;
    public static final int FORMAL_PARAMETER = 0x05;
    public static final int IMPORTED_DECLARATION = 0x08;
    public static final int LABEL = 0x0a;
    public static final int LEXICAL_BLOCK = 0x0b;
    public static final int MEMBER = 0x0d;
    public static final int POINTER_TYPE = 0x0f;
    public static final int REFERENCE_TYPE = 0x10;
    public static final int COMPILE_UNIT = 0x11;
    public static final int STRUCTURE_TYPE = 0x13;
    public static final int SUBROUTINE_TYPE = 0x15;
    public static final int TYPEDEF = 0x16;
    public static final int UNION_TYPE = 0x17;
    public static final int INHERITANCE = 0x1c;
    public static final int INLINED_SUBROUTINE = 0x1d;
    public static final int MODULE = 0x1e;
    public static final int SUBRANGE_TYPE = 0x21;
    public static final int BASE_TYPE = 0x24;
    public static final int CONST_TYPE = 0x26;
    public static final int ENUMERATOR = 0x28;
    public static final int SUBPROGRAM = 0x2e;
    public static final int VARIABLE = 0x34;
    public static final int VOLATILE_TYPE = 0x35;
    public static final int NAMESPACE = 0x39;
    public static final int PARTIAL_UNIT = 0x3c;
    public static final int IMPORTED_UNIT = 0x3d;
    public static final int TYPE_UNIT = 0x41;
    public static final int CALL_SITE = 0x48;
    public static final int SKELETON_UNIT = 0x4a;
    public static final int GNU_TEMPLATE_PARAMETER_PACK = 0x4107;
    public static final int GNU_FORMAL_PARAMETER_PACK = 0x4108;
    public static final int GNU_CALL_SITE = 0x4109;

    private DwTag() {}
}
