package dev.drover.model;

/** Which objects go to which edges, on what terms. It is immutable: an edit makes a new one. */
public interface Policy {
    /** The hub object that states it. */
    ObjectKey key();

    Match selects(Subject subject);

    /** Whether it could select some object of a kind. Says whom it concerns that the kind cannot be listed. */
    boolean mightSelect(Resource resource);

    /** Whether it could have selected an object that is gone. Says whom it concerns that a copy stays behind. */
    boolean mightSelect(Resource resource, ObjectKey key);

    Choice choose(Fleet fleet);

    Terms terms();

    /** The identity of a hub object's copy on an edge. */
    default ObjectKey identityOn(String edge, ObjectKey source) {
        return source;
    }
}
