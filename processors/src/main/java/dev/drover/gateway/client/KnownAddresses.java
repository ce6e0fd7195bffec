package dev.drover.gateway.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an agent knows of where the gateway is. An agent follows the announced URL once its own has been the published
 * one, and likewise the authority. Otherwise somebody chose its own for it, such as a relay's, and it keeps that.
 *
 * @param working the last address at which the agent was admitted, or else that of its kubeconfig
 * @param announced the address to try first
 */
record KnownAddresses(GatewayAddress working, GatewayAddress announced, boolean followsUrl, boolean followsAuthority) {

    static Optional<KnownAddresses> read(JsonNode json) {
        return GatewayAddress.read(json.path("working"))
                .flatMap(working -> GatewayAddress.read(json.path("announced"))
                        .map(announced -> new KnownAddresses(
                                working,
                                announced,
                                json.path("followsUrl").asBoolean(),
                                json.path("followsCa").asBoolean())));
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object().put("followsUrl", followsUrl).put("followsCa", followsAuthority);
        json.set("working", working.toJson());
        return json.set("announced", announced.toJson());
    }

    KnownAddresses afterAnnouncement(GatewayAddress published) {
        boolean url = followsUrl || published.url().equals(working.url());
        boolean authority = followsAuthority || isTrustedIn(published);
        GatewayAddress next = new GatewayAddress(
                url ? published.url() : working.url(), authority ? published.authority() : working.authority());
        return new KnownAddresses(working, next, url, authority);
    }

    private boolean isTrustedIn(GatewayAddress published) {
        String own = working.authority();
        return own.isEmpty()
                ? published.authority().isEmpty()
                : published.authority().contains(own);
    }

    KnownAddresses afterAdmission(GatewayAddress address) {
        return new KnownAddresses(address, announced, followsUrl, followsAuthority);
    }

    /** Each URL with each authority, the announced ones first, since either can be wrong or not yet in use. */
    List<GatewayAddress> candidates() {
        return Stream.of(announced.url(), working.url())
                .flatMap(url -> Stream.of(announced.authority(), working.authority())
                        .map(authority -> new GatewayAddress(url, authority)))
                .distinct()
                .toList();
    }
}
