package dev.drover.model;

/** The answer of a test that may not be decidable. Doubt spreads only as far as it can change the result. */
public enum Match {
    NO,
    UNKNOWN,
    YES;

    public static Match of(boolean isMatch) {
        return isMatch ? YES : NO;
    }

    public Match and(Match other) {
        return compareTo(other) <= 0 ? this : other;
    }

    public Match not() {
        return this == UNKNOWN ? this : of(this == NO);
    }

    public Match or(Match other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
