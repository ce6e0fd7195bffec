package dev.drover.placement.rules;

import dev.drover.core.CanonicalJson;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * Divides replicas by weight with Webster's method. Each replica goes to the edge with the highest weight / (2n + 1),
 * n being what it has so far. That order does not depend on the total, so scaling up takes from no edge.
 */
public final class ReplicaDivider {
    private record Bid(String edge, long weight, long held, String tieBreaker) implements Comparable<Bid> {
        @Override
        public int compareTo(Bid other) {
            int order = Long.compare(other.weight * (2 * held + 1), weight * (2 * other.held + 1));
            return order != 0 ? order : tieBreaker.compareTo(other.tieBreaker);
        }
    }

    private ReplicaDivider() {}

    /**
     * The share of each edge. If every weight is zero, they count alike.
     *
     * @param seed breaks ties, so that the odd replicas of different objects go to different edges
     */
    public static Map<String, Integer> divide(int replicas, Map<String, Integer> weights, String seed) {
        long sum = weights.values().stream().mapToLong(Integer::longValue).sum();
        long total = sum == 0 ? weights.size() : sum;
        // Rounding adds at most half a replica to each edge, so all of these would be handed out before the rest.
        long certain = Math.max(0, replicas - weights.size());
        PriorityQueue<Bid> bids = new PriorityQueue<>();
        weights.forEach((edge, given) -> {
            long weight = sum == 0 ? 1 : given;
            long held = (2 * weight * certain + total) / (2 * total);
            bids.add(new Bid(edge, weight, held, new CanonicalJson(seed + "/" + edge).hash()));
        });
        for (long left = replicas - bids.stream().mapToLong(Bid::held).sum(); left > 0 && !bids.isEmpty(); left--) {
            Bid best = bids.remove();
            bids.add(new Bid(best.edge(), best.weight(), best.held() + 1, best.tieBreaker()));
        }
        return bids.stream().collect(Collectors.toUnmodifiableMap(Bid::edge, bid -> (int) bid.held()));
    }
}
