"""What every stage needs: errors, vocabulary, files, assets and the cache's store."""
