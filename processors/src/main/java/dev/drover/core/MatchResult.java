package dev.drover.core;

/** The three-valued result of a selector. UNKNOWN propagates only where it could change the result. */
public enum MatchResult {
    NO,
    UNKNOWN,
    YES;

    public static MatchResult of(boolean isMatch) {
        return isMatch ? YES : NO;
    }

    public MatchResult and(MatchResult other) {
        return compareTo(other) <= 0 ? this : other;
    }

    public MatchResult not() {
        return this == UNKNOWN ? this : of(this == NO);
    }

    public MatchResult or(MatchResult other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
