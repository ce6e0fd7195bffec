package dev.drover.gateway.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.drover.core.Json;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.http.WebSocketBase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Dials the gateway for {@code drover agent}, and follows the address that the gateway announces. Each dial tries the
 * announced address and then the last one that worked, so that a wrong announcement strands no agent. Any thread may
 * call it.
 */
public final class AgentDialer implements GatewayDialer, AutoCloseable {
    private static final long STORE_RETRY_SECONDS = 10;

    private final KubeClientFactory clients;
    private final RestConfig kubeconfig;
    private final String edge;
    private final GatewayAddress configured;
    private final AddressCache addresses;
    private final Map<GatewayAddress, FixedAddressDialer> dialers = new ConcurrentHashMap<>();

    private AgentDialer(
            KubeClientFactory clients, RestConfig kubeconfig, String token, String edge, KubeClient server) {
        KnownAddresses initial = JoinedAddress.initial(kubeconfig);
        this.clients = clients;
        this.kubeconfig = kubeconfig;
        this.edge = edge;
        this.configured = initial.working();
        String origin = AgentToken.hash(Json.write(configured.toJson()) + token);
        this.addresses = new AddressCache(
                initial,
                new AddressStore(clients.connect(server), edge, origin),
                CompletableFuture.delayedExecutor(STORE_RETRY_SECONDS, TimeUnit.SECONDS));
    }

    /**
     * A dialer, if the kubeconfig has a gateway agent's token. Any other kubeconfig is one of the hub.
     *
     * @param server a client of the edge, which the dialer neither keeps nor closes
     */
    public static Optional<AgentDialer> of(KubeClientFactory clients, Config config, String edge, KubeClient server) {
        RestConfig kubeconfig = RestConfig.of(config);
        return kubeconfig
                .token()
                .map(RefreshingToken::getToken)
                .or(() -> Optional.ofNullable(kubeconfig.getOauthToken()))
                .filter(AgentToken::isOne)
                .map(token -> new AgentDialer(clients, kubeconfig, token, edge, server));
    }

    @Override
    public CompletableFuture<WebSocketBase> dial() {
        return addresses.get().thenComposeAsync(known -> dialInTurn(prepare(known)));
    }

    /** Making a dialer may read the system's authorities, so all are made before the event loop takes over. */
    private List<Candidate> prepare(KnownAddresses known) {
        List<GatewayAddress> wanted = known.candidates();
        for (GatewayAddress address : List.copyOf(dialers.keySet())) {
            if (!wanted.contains(address)) {
                Optional.ofNullable(dialers.remove(address)).ifPresent(FixedAddressDialer::close);
            }
        }
        return wanted.stream()
                .map(address -> new Candidate(address, dialers.computeIfAbsent(address, this::newDialer)))
                .toList();
    }

    private FixedAddressDialer newDialer(GatewayAddress address) {
        RestConfig config = address.applyTo(kubeconfig);
        if (address.authority().equals(configured.authority())) { // The kubeconfig's own trust may be a file, or none.
            config.authorityFile = kubeconfig.authorityFile;
            config.setTrustCerts(kubeconfig.isTrustCerts());
        }
        return new FixedAddressDialer(clients, config, edge, addresses::recordAnnouncement);
    }

    private CompletableFuture<WebSocketBase> dialInTurn(List<Candidate> candidates) {
        Candidate first = candidates.get(0);
        return first.dialer()
                .dial()
                .thenApply(socket -> {
                    addresses.recordAdmission(first.address());
                    return socket;
                })
                .exceptionallyCompose(failure -> {
                    List<Candidate> rest = candidates.stream()
                            .skip(1)
                            // Another authority helps only where TLS has failed.
                            .filter(next -> isTlsFailure(failure)
                                    || !next.address()
                                            .url()
                                            .equals(first.address().url()))
                            .toList();
                    return rest.isEmpty()
                            ? failedFuture(failure)
                            : dialInTurn(rest).exceptionallyCompose(later -> failedFuture(moreTelling(failure, later)));
                });
    }

    private static boolean isTlsFailure(@Nullable Throwable failure) {
        return failure != null && (failure instanceof SSLException || isTlsFailure(failure.getCause()));
    }

    /** An answer says more than a failed connection. Of two answers, that of the address which has worked counts. */
    private static Throwable moreTelling(Throwable earlier, Throwable later) {
        boolean isGatewayAbsent = ClientExceptions.code(later) != 503 && !ClientExceptions.isAuthFailure(later);
        return ClientExceptions.code(earlier) != 0 && isGatewayAbsent ? earlier : later;
    }

    @Override
    public void close() {
        addresses.close();
        dialers.values().forEach(FixedAddressDialer::close);
    }

    private record Candidate(GatewayAddress address, FixedAddressDialer dialer) {}
}
