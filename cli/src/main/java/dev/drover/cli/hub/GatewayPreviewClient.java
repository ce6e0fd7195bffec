package dev.drover.cli.hub;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.delivery.EdgeReaders;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.api.GatewaySnapshots;
import dev.drover.gateway.client.GatewayReader;
import dev.drover.gateway.client.SnapshotClient;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.KubeClient;
import dev.drover.settings.Settings;
import org.jspecify.annotations.Nullable;

/** What a preview reads through the gateway. It looks the gateway up on first use, and any thread may call it. */
public final class GatewayPreviewClient implements EdgeReaders {
    private final BlockingKubeClient hub;
    private final RestConfig config;
    private final Settings settings;

    @GuardedBy("this")
    private @Nullable KubeClient gateway;

    public GatewayPreviewClient(BlockingKubeClient hub, RestConfig config, Settings settings) {
        this.hub = hub;
        this.config = config;
        this.settings = settings;
    }

    public GatewaySnapshots snapshots() {
        return new SnapshotClient(hub.clients(), config, this::address, GatewayReader.PATIENCE);
    }

    @Override
    public synchronized ApiReader of(String edge) {
        if (gateway == null) {
            gateway = hub.clients().connect(address().applyTo(config));
        }
        return new GatewayReader(gateway, GatewayHttp.PREVIEWS + edge, GatewayReader.PATIENCE);
    }

    private GatewayAddress address() {
        return new GatewayLocator(hub).find(settings);
    }
}
