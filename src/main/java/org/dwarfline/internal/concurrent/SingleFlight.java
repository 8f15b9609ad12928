package org.dwarfline.internal.concurrent;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableSupplier;

/** Lets threads that want the same thing share one attempt at it, with no lock held meanwhile. Nothing is remembered. */
public final class SingleFlight<K, V> {
    private final ConcurrentMap<K, CompletableFuture<V>> underWay = new ConcurrentHashMap<>();

    /** The result or the failure of this work, or of the work for this key that is already under way. */
    public V run(K key, FailableSupplier<V, IOException> work) throws IOException {
        CompletableFuture<V> own = new CompletableFuture<>();
        if (underWay.putIfAbsent(key, own) instanceof CompletableFuture<V> other) {
            try {
                return other.join();
            } catch (CompletionException e) {
                throw ExceptionUtils.asRuntimeException(e.getCause());
            }
        }
        try {
            V result = work.get();
            underWay.remove(key);
            own.complete(result);
            return result;
        } catch (IOException | RuntimeException | Error e) {
            underWay.remove(key);
            own.completeExceptionally(e);
            throw e;
        }
    }

    /** Ends the wait of every thread that is waiting for another's work. */
    public void failWaiters(RuntimeException failure) {
        underWay.values().forEach(work -> work.completeExceptionally(failure));
    }
}
