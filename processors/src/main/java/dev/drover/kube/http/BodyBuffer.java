package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.ApiResponse;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** A reader that keeps a whole response, up to a limit. */
public final class BodyBuffer implements HttpCall.Reader {
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final int limit;

    public BodyBuffer(int limit) {
        this.limit = limit;
    }

    @Override
    public boolean onStart() {
        return false;
    }

    @Override
    public void onChunk(byte[] bytes) {
        if (bytes.length > limit - body.size()) {
            throw new DroverException("the server's answer is larger than " + (limit >> 20) + " MiB");
        }
        body.writeBytes(bytes);
    }

    /** The response with which a transfer has ended, and this body if it has succeeded. */
    public ApiResponse asBodyOf(ApiResponse end) {
        return end.code() == 200 ? new ApiResponse(200, body.toString(StandardCharsets.UTF_8)) : end;
    }

    public byte[] bytes() {
        return body.toByteArray();
    }
}
