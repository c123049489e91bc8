"""How the fake GitHub filters, sorts and pages a listing."""

from urllib.parse import urlencode

_DEFAULT_PAGE_SIZE = 30


def listed_posts(posts, query):
    """Returns the issues or comments that a query asks for, in its order."""
    wanted = [post for post in posts if post["updated_at"] >= query.get("since", "")]
    if query.get("state", "all") != "all":
        wanted = [post for post in wanted if post.get("state") == query["state"]]
    if "labels" in query:
        wanted = [post for post in wanted if {"name": query["labels"]} in post["labels"]]
    time_field = f"{query.get('sort', 'created')}_at"
    newest_first = query.get("direction") == "desc"
    return sorted(wanted, key=lambda post: (post[time_field], post["id"]), reverse=newest_first)


def paged(repo, subpath, query, records):
    """Returns the reply with one page of a listing. Dependabot's alerts go by cursor, and the rest by page number."""
    page_number = int(query.get("page", 1))
    size = int(query.get("per_page", _DEFAULT_PAGE_SIZE))
    # A link to a later page keeps the size that it was made with.
    if "page" not in query:
        size = min(repo.hub.page_size, size)
    start = int(query.get("after", (page_number - 1) * size))
    end = start + size

    headers = {}
    if end < len(records):
        onward = {"after": end} if subpath == "dependabot/alerts" else {"per_page": size, "page": page_number + 1}
        next_url = f"{repo.hub.url}/repositories/{repo.id}/{subpath}?{urlencode(query | onward)}"
        headers["Link"] = f'<{next_url}>; rel="next"'
    page = records[start:end]
    if subpath.endswith("/runs"):
        return 200, {"total_count": len(records), "workflow_runs": page}, headers
    return 200, page, headers
