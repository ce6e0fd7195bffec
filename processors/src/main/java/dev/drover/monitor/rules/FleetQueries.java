package dev.drover.monitor.rules;

import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemSample;

/** The queries behind the fleet page. They run one at a time on the page's thread, and can take a while. */
public interface FleetQueries {
    FleetSnapshot snapshot();

    /** The problems of a policy's copies on one edge. None if either is unknown. */
    ProblemSample problems(ObjectKey policy, String edge);

    /** The problems of a policy on all edges. */
    ProblemSample problemsOfPolicy(ObjectKey policy);

    /** The problems of all policies on an edge, and of what stays there though no policy is known to want it. */
    ProblemSample problemsOnEdge(String edge);
}
