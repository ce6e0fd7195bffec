package dev.drover.monitor.rules;

import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Set;

/**
 * One line of the fleet page's timeline: one thing that happened to some objects on some edges at about one time.
 *
 * @param first when it first happened
 * @param last when it last happened, as a Unix time in milliseconds
 * @param message the problem's message if there is only one edge; for a rollout, what it did
 */
public record TimelineEvent(Topic topic, Since first, long last, Names objects, Names edges, String message) {
    public enum EventType {
        /** This process began to lead, and so to record. */
        STARTED,
        CREATED,
        EDITED,
        DELETED,
        /** A copy failed, or is not ready. The detail is the problem's reason. */
        PROBLEM,
        /** A copy that had a problem is ready. */
        RECOVERED,
        JOINED,
        LEFT,
        /** The detail is one of the {@link EdgeFlags}. */
        FLAG_SET,
        FLAG_CLEARED,
        /** The detail is the word of one of the {@link RolloutMilestones}. */
        ROLLOUT
    }

    /** What happened, and to the objects of which policies. An edge's own events concern no policy. */
    public record Topic(EventType type, String detail, List<ObjectKey> policies) {
        public static Topic of(EventType type) {
            return new Topic(type, "", List.of());
        }
    }

    /** The first few of some names, and how many there are. */
    public record Names(List<String> first, int total) {
        public static final Names NONE = new Names(List.of(), 0);
    }

    /** The part of the timeline that concerns a policy, an edge, or both. An empty list of policies means any. */
    public record Scope(List<ObjectKey> policies, String edge, Set<ObjectKey> policiesOnEdge) {
        public static final Scope FLEET = new Scope(List.of(), "", Set.of());

        /** Whether to show an event. One without edges concerns each edge that its policies have chosen. */
        public boolean includes(Topic topic, boolean hasEdges, boolean isOnEdge) {
            boolean isOfPolicy = policies.isEmpty()
                    || topic.policies().stream().anyMatch(policies::contains)
                    || (topic.policies().isEmpty() && isOnEdge);
            boolean isOfEdge = edge.isEmpty()
                    || isOnEdge
                    || (!hasEdges && topic.policies().stream().anyMatch(policiesOnEdge::contains));
            return topic.type() == EventType.STARTED || (isOfPolicy && isOfEdge);
        }
    }
}
