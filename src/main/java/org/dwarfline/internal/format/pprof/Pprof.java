package org.dwarfline.internal.format.pprof;

/** The field numbers of pprof's profile.proto. A string is stored as its index in {@link #STRINGS}. */
public final class Pprof {
    public static final int SAMPLE_TYPES = 1;
    public static final int SAMPLES = 2;
    public static final int MAPPINGS = 3;
    public static final int LOCATIONS = 4;
    public static final int FUNCTIONS = 5;
    public static final int STRINGS = 6;
    public static final int DROP_FRAMES = 7;
    public static final int KEEP_FRAMES = 8;
    public static final int TIME = 9;
    public static final int DURATION = 10;
    public static final int PERIOD_TYPE = 11;
    public static final int PERIOD = 12;
    public static final int COMMENTS = 13;
    public static final int DEFAULT_SAMPLE_TYPE = 14;
    public static final int DOC_URL = 15;

    /** Of a mapping, a location and a function. */
    public static final int ID = 1;

    public static final int TYPE_NAME = 1;
    public static final int TYPE_UNIT = 2;

    public static final int SAMPLE_LOCATIONS = 1;
    public static final int SAMPLE_VALUES = 2;
    public static final int SAMPLE_LABELS = 3;

    public static final int LABEL_KEY = 1;
    public static final int LABEL_TEXT = 2;
    public static final int LABEL_UNIT = 4;

    public static final int MAPPING_START = 2;
    public static final int MAPPING_LIMIT = 3;
    public static final int MAPPING_OFFSET = 4;
    public static final int MAPPING_FILE = 5;
    public static final int MAPPING_BUILD_ID = 6;
    public static final int MAPPING_HAS_FUNCTIONS = 7;
    public static final int MAPPING_HAS_FILES = 8;
    public static final int MAPPING_HAS_LINES = 9;
    public static final int MAPPING_HAS_INLINED_CALLS = 10;

    public static final int LOCATION_MAPPING = 2;
    public static final int LOCATION_ADDRESS = 3;
    public static final int LOCATION_LINES = 4;

    public static final int LINE_FUNCTION = 1;
    public static final int LINE_NUMBER = 2;
    public static final int LINE_COLUMN = 3;

    public static final int FUNCTION_NAME = 2;
    public static final int FUNCTION_LINKAGE_NAME = 3;
    public static final int FUNCTION_FILE = 4;
    public static final int FUNCTION_START_LINE = 5;

    private static final int VARINT = 0;
    private static final int DELIMITED = 2;

    private Pprof() {}

    /** The format has no magic number, so this says only that the first byte is the tag of one of a profile's fields. */
    public static boolean mayStart(byte[] head) {
        int field = head.length == 0 ? 0 : head[0] >> 3;
        if (field < SAMPLE_TYPES) {
            return false;
        }
        int type = head[0] & 7;
        return field == COMMENTS
                ? type == VARINT || type == DELIMITED
                : type == (field <= STRINGS || field == PERIOD_TYPE ? DELIMITED : VARINT);
    }
}
