package dev.drover.cli.hub;

import dev.drover.core.DroverException;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.ApiResponse;
import dev.drover.settings.Settings;
import java.util.Optional;

/** Finds the address that the leader has published for its gateway. */
public record GatewayLocator(BlockingKubeClient hub) {
    /** The published address, unless the settings name another, such as that of a port-forward. */
    public GatewayAddress find(Settings settings) {
        return override(published(), settings);
    }

    private static GatewayAddress override(GatewayAddress published, Settings settings) {
        return new GatewayAddress(
                settings.gatewayUrl().orElse(published.url()),
                settings.gatewayAuthority().map(GatewayAddress::readAuthority).orElse(published.authority()));
    }

    public GatewayAddress published() {
        ApiResponse response = hub.get(GatewayAddress.PATH);
        if (response.code() == 403) {
            throw new DroverException("this account may not read the gateway's address in the " + GatewayAddress.KEY
                    + "; `drover install` lets every account read it");
        }
        return read(response).orElseThrow(this::notPublished);
    }

    /** Like {@link #find}, but empty if no gateway is published, or if this account may not read its address. */
    public Optional<GatewayAddress> findIfPublished(Settings settings) {
        ApiResponse response = hub.get(GatewayAddress.PATH);
        return response.code() == 403
                ? Optional.empty()
                : read(response).map(published -> override(published, settings));
    }

    private Optional<GatewayAddress> read(ApiResponse response) {
        return response.isNotFound()
                ? Optional.empty()
                : GatewayAddress.read(hub.require(response).path("data"));
    }

    public DroverException notPublished() {
        return new DroverException("Drover has published no gateway on the hub at " + hub.address()
                + "; start `drover run` with --gateway-port");
    }
}
