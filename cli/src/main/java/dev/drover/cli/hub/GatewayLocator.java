package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.ApiResponse;
import dev.drover.settings.Settings;

/** Finds the address that the leader has published for its gateway. */
public record GatewayLocator(BlockingKubeClient hub) {
    /** The published address, unless the settings name another, such as that of a port-forward. */
    public GatewayAddress find(Settings settings) {
        GatewayAddress published = published();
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
        JsonNode data =
                response.isNotFound() ? Json.object() : hub.require(response).path("data");
        return GatewayAddress.read(data).orElseThrow(this::notPublished);
    }

    /** False too for an account that may not ask, as on a hub that was installed before the gateway. */
    public boolean isPublished() {
        ApiResponse response = hub.get(GatewayAddress.PATH);
        return !response.isNotFound()
                && response.code() != 403
                && GatewayAddress.read(hub.require(response).path("data")).isPresent();
    }

    public DroverException notPublished() {
        return new DroverException("Drover has published no gateway on the hub at " + hub.address()
                + "; start `drover run` with --gateway-port");
    }
}
