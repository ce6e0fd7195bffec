package dev.drover.model;

import java.util.List;

/** What the fleet page may ask. One thread asks at a time, and an answer can take a while. Problems come sorted. */
public interface Lookout {
    Survey survey();

    /** Every problem of a policy's copies on one edge. None if either is unknown. */
    List<Finding> problems(ObjectKey policy, String edge);

    /** The problems that a policy's status lists. */
    List<Finding> listed(ObjectKey policy);

    /** Every problem of what stays on an edge, though no policy is known to want it. */
    List<Finding> leftovers(String edge);
}
