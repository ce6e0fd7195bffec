package dev.drover.gateway.proxy;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.HubUser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the proxy's open requests, and refuses one that would exceed a limit. A team can make any number of accounts,
 * so all teams together get only a part of each shared limit. Any thread may call it.
 */
final class ProxyLimiter {
    static final int PER_USER = 256;
    static final int PER_USER_ON_EDGE = 64;
    static final int PER_EDGE = 192;
    static final int IN_ALL = 2048;

    /** One count, with the words for what it counts. */
    record Quota(String of, int limit) {}

    @GuardedBy("this")
    private final Map<Quota, Integer> open = new HashMap<>();

    static List<Quota> ofCaller(HubUser user, String edge) {
        return List.of(
                new Quota("of " + user.name(), PER_USER),
                new Quota("of " + user.name() + " to the edge " + edge, PER_USER_ON_EDGE));
    }

    static List<Quota> ofEdge(String edge, ProxyAuthorizer.Access access) {
        List<Quota> quotas =
                new ArrayList<>(List.of(new Quota("in all", IN_ALL), new Quota("to the edge " + edge, PER_EDGE)));
        if (access == ProxyAuthorizer.Access.BY_GRANT) {
            quotas.add(new Quota("from teams", IN_ALL / 2));
            quotas.add(new Quota("from teams to the edge " + edge, PER_EDGE - PER_USER_ON_EDGE));
        }
        return quotas;
    }

    /** Returns what ends the request's part in the counts. Throws a 429 if one of them is full. */
    synchronized Runnable acquire(List<Quota> quotas) {
        for (Quota quota : quotas) {
            if (open.getOrDefault(quota, 0) >= quota.limit()) {
                throw GatewayHttp.refusal(
                        429, "the gateway already serves " + quota.limit() + " requests " + quota.of());
            }
        }
        quotas.forEach(quota -> open.merge(quota, 1, Integer::sum));
        return () -> release(quotas);
    }

    private synchronized void release(List<Quota> quotas) {
        quotas.forEach(quota -> open.computeIfPresent(quota, (same, count) -> count > 1 ? count - 1 : null));
    }
}
