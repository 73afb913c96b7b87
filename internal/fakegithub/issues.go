package fakegithub

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Issue is an issue. Its Number must not be that of a pull request.
type Issue struct {
	Number   int
	By, Body string
	Closed   bool
	// Repository is this one if it is empty.
	Repository string
	// Created is long before the pull request if it is zero.
	Created time.Time
	// Edits is oldest first.
	Edits    []Edit
	Comments []Comment
}

// issue finds an issue of this repository.
func (s *Server) issue(number int) (Issue, bool) {
	all := slices.Clone(s.Issues)
	for _, p := range s.live {
		all = append(all, p.Closes...)
	}
	i := slices.IndexFunc(all, func(issue Issue) bool { return issue.Number == number && issue.Repository == "" })
	if i < 0 {
		return Issue{}, false
	}
	return all[i], true
}

// comments returns those of an issue or a pull request, and the permission that guards them.
func (s *Server) comments(number int) (all []Comment, area string) {
	if issue, ok := s.issue(number); ok || s.live[number] == nil {
		return issue.Comments, "issues"
	}
	return s.live[number].Comments, "pull-requests"
}

// edited reports whether the comment or the review with a node id was edited.
func (s *Server) edited(node string) bool {
	digits, isReview := strings.CutPrefix(node, reviewNode)
	id, _ := strconv.Atoi(digits)
	if isReview {
		return s.live[id/commentIDs].Reviews[id%commentIDs].Edited
	}
	all, _ := s.comments(id / commentIDs)
	return all[id%commentIDs].Edited
}

// Edit is an edit of an issue's text. An empty By is a deleted account.
type Edit struct {
	By string
	At time.Time
}

// graphQL answers diffledger's operations by their names.
func (s *Server) graphQL(w http.ResponseWriter, r *http.Request) {
	var query struct {
		OperationName string
		Variables     struct {
			Number    int
			After, ID string
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&query); err != nil {
		Refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	found := Object{}
	switch number, after := query.Variables.Number, query.Variables.After; {
	case query.OperationName == "Viewer":
	case query.OperationName == "CommentEdit" && s.Allows(r, "pull-requests", Read):
		node := Object{"createdAt": Opened, "lastEditedAt": nil}
		if s.edited(query.Variables.ID) {
			node["lastEditedAt"] = Opened.AddDate(0, 0, 1)
		}
		Reply(w, http.StatusOK, Object{"data": Object{"node": node}})
		return
	case !s.Allows(r, "issues", Read) || !s.Allows(r, "pull-requests", Read):
		Reply(w, http.StatusOK, Object{"data": nil, "errors": []Object{{"type": "FORBIDDEN", "message": "Resource not accessible by integration"}}})
		return
	case query.OperationName == "ClosingIssues":
		var issues []Object
		for _, issue := range s.live[number].Closes {
			issues = append(issues, issue.node(""))
		}
		found["pullRequest"] = Object{"author": actor(s.live[number].Author), "closingIssuesReferences": connection(issues, after)}
	default:
		issue, ok := s.issue(number)
		if !ok {
			Reply(w, http.StatusOK, Object{"data": Object{"repository": Object{"issue": nil}}, "errors": []Object{{"type": "NOT_FOUND"}}})
			return
		}
		found["issue"] = issue.node(after)
	}
	Reply(w, http.StatusOK, Object{"data": Object{"repository": found, "viewer": Object{"login": Actions}}})
}

func (i Issue) node(editsAfter string) Object {
	node := Object{
		"number": i.Number, "state": map[bool]string{false: "OPEN", true: "CLOSED"}[i.Closed], "body": i.Body,
		"createdAt": cmp.Or(i.Created, Opened.AddDate(0, -1, 0)), "author": actor(i.By), "editor": nil, "lastEditedAt": nil,
		"repository": Object{"nameWithOwner": cmp.Or(i.Repository, Repository)},
	}
	var edits []Object
	for _, e := range i.Edits {
		node["editor"], node["lastEditedAt"] = actor(e.By), e.At
		edits = append(edits, Object{"editor": actor(e.By), "editedAt": e.At})
	}
	node["userContentEdits"] = connection(edits, editsAfter)
	return node
}

// actor names a bot without its suffix, as GraphQL does.
func actor(login string) Object {
	if login == "" {
		return nil
	}
	return Object{"login": strings.TrimSuffix(login, "[bot]"), "type": user(login)["type"]}
}

func connection(all []Object, after string) Object {
	start, _ := strconv.Atoi(after)
	end := min(start+pageSize, len(all))
	return Object{"nodes": all[start:end], "pageInfo": Object{"hasNextPage": end < len(all), "endCursor": strconv.Itoa(end)}}
}
