package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.DroverException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Resolves one client's hosts with the system's resolver, and skips addresses that failed. Event loops call it, and the
 * lookups run on the {@code drover-resolver} threads.
 */
final class HostResolver {
    /** {@link InetAddress#getAllByName}, except in tests. */
    interface Lookup {
        InetAddress[] addressesOf(String host) throws UnknownHostException;
    }

    /** The address to dial, and how many the host has. */
    record Address(InetAddress address, int total) {}

    private final Lookup lookup;
    private final Executor blocking;

    @GuardedBy("this")
    private final Map<String, CompletableFuture<List<InetAddress>>> lookups = new HashMap<>();

    @GuardedBy("this")
    private final Set<InetAddress> failed = new HashSet<>();

    @GuardedBy("this")
    private int addressCount = 1;

    HostResolver(Lookup lookup, Executor blocking) {
        this.lookup = lookup;
        this.blocking = blocking;
    }

    /** Connections that are opened together share one lookup, so a resolver that hangs costs a client one thread. */
    synchronized CompletableFuture<Address> resolve(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(new Address(literal, 1));
        }
        lookups.values().removeIf(CompletableFuture::isDone);
        return lookups.computeIfAbsent(host, same -> CompletableFuture.supplyAsync(() -> addressesOf(host), blocking))
                .thenApply(this::pick);
    }

    private List<InetAddress> addressesOf(String host) {
        try {
            return List.of(lookup.addressesOf(host));
        } catch (UnknownHostException e) {
            // Java words a cached failure differently, and the changing message would rewrite the hub's status.
            throw new DroverException("the name " + host + " cannot be resolved");
        }
    }

    private synchronized Address pick(List<InetAddress> addresses) {
        addressCount = addresses.size();
        failed.retainAll(addresses);
        if (failed.containsAll(addresses)) {
            failed.clear();
        }
        List<InetAddress> untried = new ArrayList<>(addresses);
        untried.removeAll(failed);
        return new Address(untried.get(0), addresses.size());
    }

    synchronized void markFailed(InetAddress address) {
        failed.add(address);
    }

    /** How many addresses the last lookup gave, and so how many attempts it takes to try them all. */
    synchronized int addressCount() {
        return addressCount;
    }
}
