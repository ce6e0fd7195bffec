package dev.drover.monitor.rules;

import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemSample;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The queries behind the fleet page. They run one at a time on the page's thread, and can take a while. */
public interface FleetQueries {
    /** Since when a problem's copy has been in its state, and the commands that look further. */
    record ProblemContext(Optional<Since> since, List<String> commands) {}

    FleetSnapshot snapshot();

    /** The problems of a policy's copies on one edge. None if either is unknown. */
    ProblemSample problems(ObjectKey policy, String edge);

    /** The problems of a policy on all edges. */
    ProblemSample problemsOfPolicy(ObjectKey policy);

    /** The problems of all policies on an edge, and of what stays there though no policy is known to want it. */
    ProblemSample problemsOnEdge(String edge);

    ProblemContext contextOf(ProblemEntry problem);

    /** The copies on an edge, worst first: those of one policy, or else all. */
    ListPage<ListedCopy> copiesOn(String edge, Optional<ObjectKey> policy, int offset);

    /** For each policy whose copies on an edge are all ready, since when. A snapshot is too large to have these. */
    Map<ObjectKey, Since> readySince(String edge);

    /** The copies of a hub object, worst first. Unless the image is empty, only those that have it or await it. */
    ListPage<ListedCopy> copiesOf(ObjectKey object, String image, int offset);

    /** The hub objects that have the text in their names, or in an image of one of their copies. */
    ListPage<FoundObject> search(String text, int offset);

    /** What has happened lately, the latest first. A policy, or an edge that is not empty, narrows it. */
    ListPage<TimelineEvent> timeline(Optional<ObjectKey> policy, String edge, int offset);
}
