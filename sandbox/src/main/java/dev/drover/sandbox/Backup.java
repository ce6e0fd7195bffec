package dev.drover.sandbox;

/** A backup of all that one cluster had stored at some moment. */
@FunctionalInterface
public interface Backup {
    /**
     * Stops the API server, puts its storage back, and returns once it is ready again. As after a snapshot restore with
     * the revision bumped, objects have their old UIDs and contents, and resource versions never fall. May be repeated.
     */
    void restore();
}
